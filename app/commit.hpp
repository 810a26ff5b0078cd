#pragma once

namespace krene::app {

/// The commit that this program was built from, with "-dirty" if it had been edited, or "unknown".
const char* commit();

} // namespace krene::app
