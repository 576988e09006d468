// The window's scene, off screen.
#include "app/gui/window/scene_view.hpp"
#include "sim/core/errors.hpp"
#include "sim/scene/particles/generators.hpp"
#include "tests/support/picture_fixture.hpp"

namespace lockstep::test {
namespace {

// A GPU that does not drive the display. Publishing asks no more of a platform than this.
class RefusingPlatform : public Platform {
 public:
  [[nodiscard]] std::string hardware() const override { return "a hybrid laptop"; }
  [[nodiscard]] bool sharesBuffers() const override { return true; }
  [[nodiscard]] std::unique_ptr<SharedBuffer> share(unsigned /*glBuffer*/) const override {
    ++refusals;
    throw InputError("another GPU draws");
  }

  MOCK_METHOD(std::string_view, name, (), (const, override));
  MOCK_METHOD(std::string, unavailableReason, (), (const, override));
  MOCK_METHOD(std::vector<Variant>, variants, (Axis), (const, override));
  MOCK_METHOD(bool, has, (Integrator), (const, override));
  MOCK_METHOD(int, smoothBodyCount, (Precision), (const, override));
  MOCK_METHOD(RooflineLimits, measureRoofline, (int), (const, override));
  MOCK_METHOD(double, bytesInUse, (), (const, override));
  MOCK_METHOD(Settings, resolve, (Settings, const Workload&), (const, override));
  MOCK_METHOD(std::unique_ptr<Backend>, load, (const World&, const Settings&), (const, override));
  MOCK_METHOD(SolverTrial, prepareSolve, (const ContactProblem&, const Settings&),
              (const, override));

  mutable int refusals = 0;
};

using WindowScene = Photographing;

TEST_P(WindowScene, RefusedInteropGivesTheSamePictureByCopyAndSaysWhyOnce) {
  Engine simulation = start(makePlummerSphere(200, 1), "softening=0.1");
  gui::Messages messages;
  gui::SceneView scene({}, messages);
  const auto openAndDraw = [&] {
    scene.open(simulation, false);
    for (int frame = 0; frame < 3; ++frame) scene.publish(simulation);
    return scene.drawOffscreen({usualSize}).readPixels();
  };
  const std::vector<std::uint8_t> expected = openAndDraw();

  const testing::StrictMock<RefusingPlatform> refusing;
  const_cast<Plan&>(simulation.plan()).platform = &refusing;
  testing::internal::CaptureStderr();
  for (int opening = 0; opening < 2; ++opening) EXPECT_TRUE(openAndDraw() == expected);
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "lockstep: copying positions, because another GPU draws\n");
  EXPECT_EQ(scene.viewer()->transfer(), "copy");
  EXPECT_EQ(refusing.refusals, 2) << "it asks once for each scene, and not in each frame";
}

INSTANTIATE_TEST_SUITE_P(Gl, WindowScene, testing::Values("cpu"));

}  // namespace
}  // namespace lockstep::test
