// connection.h: version 1 of the attach protocol.
//
// A request is five NUL-ended strings: "1", an operation and three arguments. The reply is a decimal status, a newline
// and text, and ends when the connection is closed.
#pragma once

// Answers one request, or gives up on a client that is too slow. The calling thread is not attached.
void connection_serve(int connection);
