// What a shared build exports. The CMake target defines BOTRYS_SHARED for such a build's users.
#pragma once

#ifdef _WIN32
#define BOTRYS_VISIBLE
#else
/// Marks an exception, which can be caught outside the library only if its type is visible there.
#define BOTRYS_VISIBLE __attribute__((visibility("default")))
#endif

/// Marks a function that the library defines.
#ifndef BOTRYS_SHARED
#define BOTRYS_API
#elif !defined(_WIN32)
#define BOTRYS_API BOTRYS_VISIBLE
#elif defined(BOTRYS_BUILDING)
#define BOTRYS_API __declspec(dllexport)
#else
#define BOTRYS_API __declspec(dllimport)
#endif
