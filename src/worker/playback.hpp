#pragma once

#include "library/messages.hpp"

namespace earmark::worker {

/// Answers a request of a Player's. `alive` is called as it gets further.
void serve_player(const library::Request& request, library::Reply& reply, void (*alive)());

}  // namespace earmark::worker
