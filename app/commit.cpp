#include <krene/app/commit.hpp>

namespace krene::app {

const char* commit() {
    return
#include <krene/commit.inc>
        ;
}

} // namespace krene::app
