#pragma once

#include <krene/core/batch.hpp>
#include <krene/core/model.hpp>

#include <functional>
#include <memory>

namespace krene::test {

struct BusyScene {
    std::string name;
    std::function<std::unique_ptr<Model>()> make_model;
    std::function<std::unique_ptr<Batch>()> make_batch;
};

/// Each particle model, with thousands of particles and with bodies, sinks and probes.
std::vector<BusyScene> busy_scenes();

/// Launches a kernel without a label on a View without one, and copies so many ints to the host.
void commit_faults(int size);

} // namespace krene::test
