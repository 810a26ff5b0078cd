// Krene as a Kokkos Tools library sees it.

#include <krene/core/geometry/metaballs.hpp>
#include <krene/core/runtime.hpp>
#include <krene/core/saved_state.hpp>
#include <krene/tests/physics/beams.hpp>
#include <krene/tests/physics/figures.hpp>
#include <krene/tests/search/evolved.hpp>
#include <krene/tests/tools/scenes.hpp>
#include <krene/tests/tools/witness.hpp>

#include <gmock/gmock.h>

#include <dlfcn.h>

#include <limits>

namespace krene::test {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

/// Kokkos names a kernel without a label after its type.
std::vector<std::string> unlabelled() {
    std::vector<std::string> found;
    for (const auto* names : {&witness().kernels, &witness().allocations}) {
        std::ranges::copy_if(*names, std::back_inserter(found), [](const std::string& name) {
            return name.empty() || name.find("krene") != std::string::npos;
        });
    }
    return found;
}

void take_steps(Model& model, int steps) {
    for (int step = 0; step < steps; ++step) {
        model.step(std::numeric_limits<double>::infinity());
        std::ignore = model.sample_probes();
    }
}

void run_and_reverse(Batch& batch) {
    constexpr int steps = 3;
    batch.allocate(steps + 1, steps);
    batch.start();
    for (int step = 0; step < steps; ++step) {
        batch.step({step, step + 1, step}, std::vector<double>(batch.controls()));
    }
    for (int step = steps - 1; step >= 0; --step) {
        batch.reverse(step, {step, step + 1, step}, std::vector<double>(batch.probe_columns().size(), 1));
    }
}

TEST(Tools, TheWitnessSeesEachFault) {
    witness() = {};
    commit_faults(1000);
    EXPECT_THAT(unlabelled(), SizeIs(2));
    EXPECT_EQ(witness().copied_bytes, 1000 * sizeof(int));
}

TEST(Tools, EveryKernelAndViewHasALabel) {
    witness() = {};
    for (const BusyScene& scene : busy_scenes()) {
        const std::unique_ptr<Model> model = scene.make_model();
        model->count_costs(true);
        take_steps(*model, 2);
        SavedState(*model).load_into(*model);
        take_steps(*model, 1);
        Frame frame;
        model->snapshot(frame);
        splat_metaballs(frame, 3, 0.1);
        run_and_reverse(*scene.make_batch());
    }
    probes_of(busy_beam(2, 0));
    evolved(search::make_creature(chain(3, 0.2)), {.population = 16}, 2);

    EXPECT_GT(witness().kernels.size(), 60);
    EXPECT_GT(witness().allocations.size(), 60);
    EXPECT_THAT(unlabelled(), IsEmpty());
}

TEST(Tools, ASteadyStepNeitherAllocatesNorCopiesParticlesToTheHost) {
    for (const BusyScene& scene : busy_scenes()) {
        const std::unique_ptr<Model> model = scene.make_model();
        take_steps(*model, 10);
        witness() = {};
        take_steps(*model, 10);
        EXPECT_THAT(witness().allocations, IsEmpty()) << scene.name;
        EXPECT_LT(witness().copied_bytes / 10, model->particles()) << scene.name; // Under a byte for each.
        EXPECT_THAT(witness().kernels, testing::Not(IsEmpty()));
    }
}

} // namespace
} // namespace krene::test

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    Dl_info library{};
    dladdr(&krene::test::witness(), &library);
    const std::string flag = std::string("--kokkos-tools-libs=") + library.dli_fname;
    const std::array arguments{"tools_test", flag.c_str()};
    const krene::Runtime runtime(arguments.size(), arguments.data());
    return RUN_ALL_TESTS();
}
