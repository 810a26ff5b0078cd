#pragma once

// The few things that differ between back ends, and between Kokkos 3.4 and 5.x.

#include <Kokkos_Core.hpp>

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

// A GPU thread is one lane. Host builds can ask for the same path, so that it is tested without a GPU.
#if !defined(KRENE_GPU_PATH) && (defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP))
#define KRENE_GPU_PATH
#endif

// Packs only stay in registers if everything that handles them is inlined and unrolled.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define KRENE_INLINE KOKKOS_FORCEINLINE_FUNCTION
#define KRENE_UNROLL
#elif defined(KRENE_GPU_PATH)
#define KRENE_INLINE KOKKOS_INLINE_FUNCTION
#define KRENE_UNROLL
#else
#define KRENE_INLINE inline __attribute__((always_inline))
#define KRENE_UNROLL _Pragma("GCC unroll 32")
#endif

// For a kernel whose lambdas must be inlined too, and for a long loop whose count may be known once they are.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define KRENE_UNROLL_FULLY _Pragma("unroll")
#elif defined(KRENE_GPU_PATH)
#define KRENE_UNROLL_FULLY
#else
#define KRENE_UNROLL_FULLY _Pragma("GCC unroll 320")
#endif
#ifdef KRENE_GPU_PATH
#define KRENE_FLATTEN KOKKOS_FUNCTION
#define KRENE_MAY_BE_CONSTANT(count) true
#else
#define KRENE_FLATTEN __attribute__((flatten, noinline))
#define KRENE_MAY_BE_CONSTANT(count) __builtin_constant_p(count)
#endif

// For what is too long to be compiled more than once.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define KRENE_KEEP_LOOP _Pragma("unroll 1")
#else
#define KRENE_KEEP_LOOP
#endif
#define KRENE_OUT_OF_LINE KOKKOS_FUNCTION __attribute__((noinline))

// For a function in a header that holds a KOKKOS_LAMBDA. nvcc calls a lambda on the host through pointers that each
// file has for itself, so a copy that is inlined into one file must not meet the launch that is linked from another.
#if defined(__NVCC__) && !defined(__CUDA_ARCH__) && !defined(__clang__)
#define KRENE_LAUNCHES __attribute__((noipa))
#elif defined(__NVCC__)
#define KRENE_LAUNCHES __attribute__((noinline))
#else
#define KRENE_LAUNCHES
#endif

// Applies a macro to each real type and number of dimensions that the library is compiled for.
#define KRENE_FOR_EACH_SPACE(apply) apply(float, 2) apply(float, 3) apply(double, 2) apply(double, 3)

namespace krene {

using ExecutionSpace = Kokkos::DefaultExecutionSpace;
using MemorySpace = ExecutionSpace::memory_space;

/// A kernel that mostly waits for its loads is `Crowded`: it gets few registers, so that more of its threads are
/// resident.
#ifdef KOKKOS_ENABLE_CUDA
template <bool Crowded>
using LaunchBounds = Kokkos::LaunchBounds<128, Crowded ? 8 : 0>;
#else
template <bool Crowded>
using LaunchBounds = Kokkos::LaunchBounds<>;
#endif

template <class T>
using HostSpan = Kokkos::View<T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

KRENE_INLINE int count_bits(unsigned bits) {
#ifdef __CUDA_ARCH__
    return __popc(bits);
#else
    return __builtin_popcount(bits);
#endif
}

/// The number of the lowest bit that is set. There must be one.
KRENE_INLINE int lowest_bit(unsigned bits) {
#ifdef __CUDA_ARCH__
    return __ffs(static_cast<int>(bits)) - 1;
#else
    return __builtin_ctz(bits);
#endif
}

/// The number of the highest bit that is set. There must be one.
KRENE_INLINE int highest_bit(unsigned bits) {
#ifdef __CUDA_ARCH__
    return 31 - __clz(static_cast<int>(bits));
#else
    return 31 - __builtin_clz(bits);
#endif
}

/// A value whose address is a multiple of its size's powers of two, as in any array of its own. A GPU then moves up to
/// 16 bytes with one instruction.
template <class Value>
struct alignas(sizeof(Value) % 16 == 0  ? 16
               : sizeof(Value) % 8 == 0 ? 8
                                        : 4) Aligned {
    Value value;
};

/// A view that is not initialised. On the host it asks for huge pages, which speed up scattered access by a quarter.
template <class View, class... Sizes>
View allocate_view(const std::string& label, Sizes... sizes) {
    View view(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), sizes...);
    constexpr std::uintptr_t huge_page = 2 << 20;
    const std::uintptr_t first = (reinterpret_cast<std::uintptr_t>(view.data()) + huge_page - 1) & -huge_page;
    const auto last = reinterpret_cast<std::uintptr_t>(view.data() + view.size());
    if (std::is_same_v<MemorySpace, Kokkos::HostSpace> && first < last) {
        madvise(reinterpret_cast<void*>(first), last - first, MADV_HUGEPAGE);
    }
    return view;
}

/// Makes `view` hold at least `size` items, without keeping its contents. The slack keeps regrowth rare.
template <class T>
void reserve(Kokkos::View<T*>& view, const char* label, std::size_t size, std::size_t slack = 0) {
    if (view.size() < size) {
        view = {};
        view = allocate_view<Kokkos::View<T*>>(label, size + slack);
        Kokkos::deep_copy(view, T{});
    }
}

template <class... Views>
std::size_t bytes_of(const Views&... views) {
    return (... + (views.size() * sizeof(*views.data())));
}

/// Fills a view from as many values on the host.
template <class T>
void copy_to(const Kokkos::View<T*>& view, const T* values) {
    Kokkos::deep_copy(view, HostSpan<const T>(values, view.size()));
}

template <class T>
void copy_from(const Kokkos::View<T*>& view, T* values) {
    Kokkos::deep_copy(HostSpan<T>(values, view.size()), view);
}

template <class T>
Kokkos::View<T*> to_device(const char* label, const T* values, std::size_t size) {
    const auto view = allocate_view<Kokkos::View<T*>>(label, size);
    copy_to(view, values);
    return view;
}

template <class T>
Kokkos::View<T*> to_device(const char* label, const std::vector<T>& values) {
    return to_device(label, values.data(), values.size());
}

/// A Kokkos reducer for a plain struct whose default value is the identity and whose `join` merges another in.
template <class Value>
class Joined {
public:
    using reducer = Joined;
    using value_type = Value;
    using result_view_type = Kokkos::View<Value, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

    KRENE_INLINE explicit Joined(Value& result) : result_(&result) {}

    KRENE_INLINE void init(Value& value) const { value = Value{}; }
    KRENE_INLINE void join(Value& into, const Value& from) const { into.join(from); }
#if KOKKOS_VERSION < 30700
    KRENE_INLINE void join(volatile Value& into, const volatile Value& from) const {
        const_cast<Value&>(into).join(const_cast<const Value&>(from));
    }
#endif
    [[nodiscard]] KRENE_INLINE Value& reference() const { return *result_; }
    [[nodiscard]] KRENE_INLINE result_view_type view() const { return result_view_type(result_); }
    [[nodiscard]] KRENE_INLINE bool references_scalar() const { return true; }

private:
    Value* result_;
};

} // namespace krene
