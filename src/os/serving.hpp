#pragma once

#include <chrono>
#include <cstddef>
#include <string>

/// What a local server needs of the system.
namespace earmark::os {

/// That many bytes from the system's source of secrets, in hexadecimal.
std::string random_hex(std::size_t bytes);

/// Lets a port be taken again straight after a run, but never by two servers at once.
void allow_rebinding(int socket);

/// Lets as many connections wait to be accepted as the system allows.
void lengthen_queue(int listening_socket);

/// Waits until more than `known` bytes have come, and gives the first `most` while leaving them to be read.
/// It gives no more than `known` if the time passes or the other end closes.
std::string peek(int socket, std::size_t known, std::size_t most, std::chrono::milliseconds patience);

/// Sends a few last bytes if that needs no waiting, and closes the socket.
void hang_up(int socket, std::string_view last_words);

/// Whether this user owns the client's end of a connection between two ports of 127.0.0.1.
bool is_own_connection(int client_port, int server_port);

/// Has the desktop show an address, and waits for that program, which may be the browser itself. False if
/// it fails. Every user of the machine can see the address meanwhile.
bool open_in_browser(std::string address);

/// Keeps many threads from each holding memory of their own. Call it before any starts.
void share_memory_between_threads();

/// Gives the memory that has been freed back to the system.
void release_freed_memory();

}  // namespace earmark::os
