// What the machine offers every program
//
// Randomness, a cheap clock, and the processor's wide instructions. Each system has its own call for these.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace minphp::platform {

// Bytes that are fit for keys. It needs no descriptor. False, with errno set, if the system has none to give.
bool fill_with_random_bytes(std::span<std::byte> bytes);
// A monotonic clock that moves in ticks of a few milliseconds, and is several times cheaper to read than a precise one.
std::int64_t coarse_nanoseconds();

// Whether a program may use x86's AVX2 instructions. It is cheap enough to ask each time.
bool has_avx2();
// The same for AVX-512, with its instructions on bytes.
bool has_avx512_vbmi();
// As memchr(), from the end.
const void* find_last_byte(const void* bytes, int byte, std::size_t size);

}  // namespace minphp::platform
