-- Uses the server through Neovim's own client, and prints what a user would see.
local function describe(buffer)
  local lines = {}
  for _, item in ipairs(vim.diagnostic.get(buffer)) do
    table.insert(lines, ("%d:%d %s"):format(item.lnum + 1, item.col + 1, item.code or item.message))
  end
  table.sort(lines)
  return table.concat(lines, "; ")
end

-- Waits until the buffer's diagnostics match a pattern.
local function expect(step, buffer, pattern)
  local met = vim.wait(30000, function() return describe(buffer):find(pattern) ~= nil end, 5)
  assert(met, ("%s: wanted '%s' but got '%s'"):format(step, pattern, describe(buffer)))
  print(step .. ": " .. describe(buffer) .. "\n")
end

local function open(file)
  vim.cmd.edit(file)
  return vim.api.nvim_get_current_buf()
end

local function set_line(buffer, line, text)
  vim.api.nvim_buf_set_lines(buffer, line - 1, line, true, { text })
end

local answered = {}
local status
vim.lsp.config("cuvet", {
  on_exit = function(code) status = code end,
  flags = { debounce_text_changes = 0 },
  handlers = {
    ["textDocument/publishDiagnostics"] = function(err, result, context)
      answered[vim.uri_to_bufnr(result.uri)] = result.version
      vim.lsp.diagnostic.on_publish_diagnostics(err, result, context)
    end,
  },
})

local function await_answer(buffer)
  assert(vim.wait(30000, function() return answered[buffer] == vim.lsp.util.buf_versions[buffer] end, 1))
end

-- The allocation is in a file that is not open.
local main = open("main é.cu")
expect("across files", main, "^6:26 mismatched%-free$")
local diagnostic = vim.diagnostic.get(main)[1].user_data.lsp
print("related: " .. vim.fs.basename(diagnostic.relatedInformation[1].location.uri) .. "\n")
print("page: " .. vim.uri_to_fname(diagnostic.codeDescription.href) .. "\n")

vim.api.nvim_win_set_cursor(0, { 6, 0 })
vim.lsp.buf.code_action({ apply = true })
expect("fixed", main, "^$")
local release = vim.api.nvim_buf_get_lines(main, 5, 6, true)[1]
print(release .. "\n")

-- An unsaved edit of another file, and of a header.
local pool = open("pool.cpp")
set_line(pool, 4, "  if (cudaMallocManaged(&memory, BYTES))")
expect("other buffer", main, "^6:30 mismatched%-free$")
vim.cmd.undo()
expect("undone", main, "^$")
local header = open("pool.h")
set_line(header, 2, "#define BYTES 4")
expect("header", main, "^5:%d+ copy%-out%-of%-bounds$")
vim.cmd("bdelete!")
expect("header closed", main, "^$")

-- Until the line is whole, the release is missing only because of a syntax error.
local statement = "(void)cudaFreeHost(frame);"
for length = 1, #statement do
  set_line(main, 6, statement:sub(1, length))
  await_answer(main)
  for _, item in ipairs(vim.diagnostic.get(main)) do
    assert(not item.code, statement:sub(1, length) .. " gives " .. item.message)
  end
end
set_line(main, 6, "(void)cudaFreeHost(")
expect("half typed", main, "^1:1 partly analysed")

-- Work that would never end, a long parse frozen by a signal, is cancelled by the next edit.
local server = vim.api.nvim_get_proc_children(vim.fn.getpid())[1]
local function task() return vim.api.nvim_get_proc_children(server)[1] end
assert(vim.wait(30000, function() return task() == nil end, 5))
set_line(main, 6, "} template <int N, class T> struct B : B<N - 1, T *>, B<N - 1, T[1]> {}; "
  .. "template <class T> struct B<0, T> {}; B<40, int> endless; void rest() {")
assert(vim.wait(30000, function() return task() ~= nil end, 1))
assert(vim.uv.kill(task(), "sigstop"))
set_line(main, 6, "(void)cudaFree(frame);")
expect("cancelled", main, "^6:16 mismatched%-free$")

-- Only the last of a burst of edits counts.
for count = 1, 30 do
  set_line(main, 6, (" "):rep(count) .. "(void)cudaFree(frame);")
end
expect("burst", main, "^6:46 mismatched%-free$")

vim.fn.writefile({ 'ignore = ["mismatched-fre"]' }, "cuvet.toml")
set_line(main, 6, "(void)cudaFree(frame);")
expect("settings", main, "^1:1 not analysed")

vim.lsp.get_clients({ name = "cuvet" })[1]:stop()
vim.wait(30000, function() return status ~= nil end, 5)
print("exit: " .. tostring(status) .. "\n")
