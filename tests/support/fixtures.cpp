#include "tests/support/fixtures.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "engine/io/file/files.hpp"

namespace lockstep::test {

Layer parse(const std::string& options) {
  std::vector<Assignment> assignments;
  std::istringstream words(options);
  for (std::string word; words >> word;) {
    const std::size_t equals = word.find('=');
    assignments.emplace_back(word.substr(0, equals), word.substr(equals + 1));
  }
  return Layer(assignments);
}

RunSpec sceneOfText(std::string_view text) {
  const std::filesystem::path path = std::filesystem::temp_directory_path() /
                                     ("lockstep-scene-" + std::to_string(getpid()) + ".toml");
  std::ofstream(path) << text;
  const auto remove = [](const std::filesystem::path* file) { std::filesystem::remove(*file); };
  const std::unique_ptr<const std::filesystem::path, decltype(remove)> removal(&path);
  return readScene(path);
}

std::string failureOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "nothing was thrown";
}

bool sameBits(const World& a, const World& b) {
  const auto sameBody = [](const Body& p, const Body& q) {
    return p.id == q.id && p.mass == q.mass && p.position == q.position &&
           p.velocity == q.velocity && p.acceleration == q.acceleration;
  };
  const auto sameRigidBody = [](const RigidBody& p, const RigidBody& q) {
    return p.angularVelocity == q.angularVelocity && p.orientation == q.orientation;
  };
  return std::equal(a.bodies.begin(), a.bodies.end(), b.bodies.begin(), b.bodies.end(), sameBody) &&
         std::equal(a.rigidBodies.begin(), a.rigidBodies.end(), b.rigidBodies.begin(),
                    b.rigidBodies.end(), sameRigidBody);
}

double largestDistance(const World& a, const World& b, Vec3d Body::*quantity) {
  double largest = 0;
  for (int i = 0; i < a.count(); ++i) {
    const double distance = length(a.bodies.at(i).*quantity - b.bodies.at(i).*quantity);
    largest = std::isnan(distance) ? HUGE_VAL : std::max(largest, distance);
  }
  return largest;
}

void OnBackend::SetUp() {
  if (!platform().unavailableReason().empty()) GTEST_SKIP() << platform().unavailableReason();
}

const Platform& OnBackend::platform() {
  return GetParam() == "cpu" ? platforms_.cpu() : platforms_.cuda(0);
}

std::vector<std::string> OnBackend::variants(Axis axis) {
  std::vector<std::string> names;
  for (const Variant& variant : platform().variants(axis)) names.emplace_back(variant.name);
  std::erase(names, "racy");
  return names;
}

Engine OnBackend::start(World world, const std::string& options) {
  const std::string defaults = "backend=" + GetParam() + (world.isRigid() ? " G=0 " : " ");
  return {platforms_, RunSpec{.input = "test",
                              .world = std::move(world),
                              .options = optionsFrom(parse(defaults + options))}};
}

World OnBackend::after(std::int64_t steps, World world, const std::string& options) {
  Engine simulation = start(std::move(world), options);
  return advanced(simulation, steps);
}

World advanced(Engine& simulation, std::int64_t steps) {
  const std::int64_t end = simulation.step() + steps;
  while (simulation.step() < end && !simulation.atEnd()) {
    simulation.advance(static_cast<int>(
        std::min<std::int64_t>(simulation.options().settings.substeps, end - simulation.step())));
  }
  return simulation.currentWorld();
}

void InScratchFolder::SetUp() {
  std::string name = std::filesystem::temp_directory_path() / "lockstep-test-XXXXXX";
  ASSERT_NE(mkdtemp(name.data()), nullptr);
  folder_ = name;
  std::filesystem::current_path(folder_);
}

void InScratchFolder::TearDown() {
  std::filesystem::current_path(home_);
  if (!folder_.empty()) std::filesystem::remove_all(folder_);
}

void InScratchFolder::write(const std::filesystem::path& path, std::string_view content) {
  std::ofstream(path, std::ios::binary) << content;
}

InScratchFolder::Outcome InScratchFolder::shell(const std::string& command) {
  const std::string line =
      "L=${LOCKSTEP_PROGRAM:-lockstep}; export XDG_STATE_HOME=$PWD/.state; { " + command +
      "\n} >stdout.txt 2>stderr.txt";
  const int status = std::system(line.c_str());
  return {WEXITSTATUS(status), readFile("stdout.txt"), readFile("stderr.txt")};
}

}  // namespace lockstep::test
