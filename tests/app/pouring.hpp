#pragma once

#include <krene/tests/app/program.hpp>

namespace krene::test {

/// A tap runs, a sink drains, a piston is in mid-stroke and a box floats. It is for either fluid.
inline constexpr const char* fixtures = R"(gravity = [0, -9.81]
domain = { min = [0, 0], max = [0.5, 0.4] }
fluid = [{ box = { min = [0, 0], max = [0.5, 0.1] } }]
tap = [{ at = [0.15, 0.2], direction = [0.3, -1], rate = 0.02, width = 0.03 }]
sink = [{ box = { min = [0.48, 0], max = [0.5, 0.02] } }]
body = [
  { box = { min = [-0.04, 0], max = [0.03, 0.3] }, stroke = [0.02, 0], period = 0.7 },
  { box = { min = [0.25, 0.07], max = [0.33, 0.13] }, density = 500 },
]
probe = [{ name = "piston", kind = "force", body = 0 }, { name = "energy", kind = "energy" }]
time.end = 0.3
output.interval = 0.02
)";

/// Has water.toml, by SPH, and clay.toml.
class Pouring : public Program {
protected:
    Pouring() {
        write_text(home / "water.toml", std::string("model = 'sph'\nsph.spacing = 0.01\n") + fixtures);
        write_text(home / "clay.toml",
                   std::string("model = 'viscoelastic'\nviscoelastic = { spacing = 0.01, material = 'clay' }\n") +
                       fixtures);
    }

    void await_file(const std::string& name) const {
        await([&] { return fs::exists(home / name); });
    }
};

} // namespace krene::test
