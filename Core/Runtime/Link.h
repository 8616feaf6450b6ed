// Moving data between host and backend, changing its form on the way.
#pragma once

#include "Queue.h"

namespace winnow
{

/// Throws FunctorError if finished work has raised one.
void ThrowIfRaised(Queue& queue);

/// As Queue's Upload and Download, but counted and timed, and a download throws what earlier work
/// raised.
void Send(Context& context, void* destination, Id items, Id itemBytes, const Pack& pack);
void Receive(Context& context, const void* source, Id items, Id itemBytes, const Unpack& unpack);

}
