// The Debian package's `krene`. It becomes the build with the widest vectors that this processor has.

#include <unistd.h>

#include <cstdio>
#include <filesystem>

int main(int /*argc*/, char** argv) {
    const char* const build = __builtin_cpu_supports("x86-64-v4")   ? "krene-x86-64-v4"
                              : __builtin_cpu_supports("x86-64-v3") ? "krene-x86-64-v3"
                                                                    : "krene-x86-64";
    std::error_code ignored; // execv then reports it.
    const auto path = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path() / "../libexec" / build;
    execv(path.c_str(), argv);
    std::perror(path.c_str());
    return 1;
}
