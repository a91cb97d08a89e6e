// The language server: diagnostics and quick fixes, on stdin and stdout. It has one thread, since
// its tasks and the frontend's workers are forked.
#pragma once

#include "tool/frontend/frontend.h"

namespace cuvet::lsp {

/// `request` has no paths: the editor names the folder. Says whether the editor ended the session
/// in the proper way.
bool serve(project::Request request, frontend::Options parsing);

} // namespace cuvet::lsp
