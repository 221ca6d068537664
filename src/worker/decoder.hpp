#pragma once

#include "library/messages.hpp"

/// Does the part of a request that needs FFmpeg's decoders: it fills in the names of an audio file and checks
/// the times of its division, or fills in the analyses. `alive` is called as it gets further. `open_file` is
/// a descriptor for the file, or -1 if it is not open yet.
extern "C" __attribute__((visibility("default"))) void earmark_hear(const earmark::library::Request& request,
                                                                    earmark::library::Reply& reply,
                                                                    void (*alive)(), int open_file);
