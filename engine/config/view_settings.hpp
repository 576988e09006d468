// The options that change only the picture. The thread that draws owns them, so they apply at once,
// however long a step takes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/backend.hpp"

namespace lockstep {

// In the world's coordinates, with angles in degrees. What is left out frames the scene.
struct CameraPlace {
  double azimuth;
  double elevation;
  std::optional<double> distance{};
  std::optional<Vec3d> target{};
};

struct ValueRange {
  double low;
  double high;
};

// The side that a cutting plane takes away. `near` is the camera's.
enum class CutSide { off, near, x, y, z, minusX, minusY, minusZ };

enum class ColorMap { heat, sea, grey };

// What is drawn of rigid bodies.
enum class Overlay { bodies, forces, contacts };

struct PictureSize {
  int width;
  int height;
};

// The body that the camera keeps in the middle, if any.
struct FollowedBody {
  std::optional<std::int64_t> id;
  std::string name;  // until its id has been looked up
};

enum class Theme { dark, light };

// In the order of their times, or null. Options are copied often, so the copies share one list.
struct KeyframeValue;
using Keyframes = std::shared_ptr<const std::vector<KeyframeValue>>;

struct ViewSettings {
  Quantity coloring = Quantity::none;
  ColorMap colorMap = ColorMap::heat;
  std::optional<ValueRange> colorRange;  // or else it follows the bodies
  double exposure = 0;                   // in stops
  bool darkMatter = true;
  bool trails = true;
  bool orbits = false;
  bool names = true;
  CutSide cut = CutSide::off;
  double cutDepth = 0.5;  // the share of the scene that is taken away
  bool scales = true;     // the scale bar, the time and the legend
  bool caption = false;

  std::optional<CameraPlace> camera;
  double turntable = 0;  // degrees a second
  FollowedBody follow;
  double glide = 2;  // the seconds that a scheduled move takes
  bool autoCamera = false;
  double speed = 1;
  std::string title;
  Keyframes keyframes;
  Theme theme = Theme::dark;
};

// How pictures are taken.
struct Capture {
  std::optional<PictureSize> size;  // or else the window's
  bool panels = true;
  std::optional<int> supersample;
  std::string videoFormat = "mp4";  // of the window's recordings
  int framesPerSecond = 60;

  [[nodiscard]] int screenshotSupersample() const { return supersample.value_or(2); }
  [[nodiscard]] int videoSupersample() const { return supersample.value_or(1); }
};

}  // namespace lockstep
