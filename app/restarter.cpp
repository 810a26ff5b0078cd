#include <krene/app/restarter.hpp>

#include <krene/app/console.hpp>

namespace krene::app {

Restarter::Restarter(const std::string& work, const Simulation& simulation, const Options& options,
                     io::OutputFolder& folder)
    : identity_(Identity::of(work, simulation)), funnel_(simulation.ranks, options.writers), restarts_(folder, funnel_),
      resumes_(folder.ranks().any(options.resume && io::Restarts::exist_in(folder.path()))),
      interval_(options.restart_interval) {}

void Restarter::load(const Keep& keep) {
    for (const std::string& fault : restarts_.load(keep)) {
        warn(fault + ". Falling back to the restart before it");
    }
}

void Restarter::save(const Keep& keep) {
    const Stopwatch watch;
    restarts_.save([&](Archive& archive) {
        identity_.keep(archive);
        keep(archive);
    });
    saving_.seconds += watch.seconds();
    patience_ = std::max(least_patience, 100 * watch.seconds());
    since_saving_ = {};
}

} // namespace krene::app
