/* The version of these headers, for C and C++. The library's own may be later. */
#ifndef PENTAD_VERSION_H
#define PENTAD_VERSION_H

#define PENTAD_VERSION_MAJOR 1
#define PENTAD_VERSION_MINOR 1
#define PENTAD_VERSION_PATCH 0

#endif
