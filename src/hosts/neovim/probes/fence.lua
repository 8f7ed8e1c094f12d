-- Answers a fence once Neovim has been round its main loop, so that the next answer comes after what it then drew.
local send, on, before_answer = ...
-- There is no SafeState while an operator is pending, or a menu is open.
local UNSAFE_MS = 15

local timer = vim.uv.new_timer()
local asked

-- Neovim 0.10 runs callbacks inside `vim.wait`, while the command that called it has not ended.
local function is_inside_wait()
  for level = 2, math.huge do
    local info = debug.getinfo(level, "f")
    if not info or info.func == vim.wait then
      return info ~= nil
    end
  end
end

local function answer()
  if asked and is_inside_wait() then
    timer:start(UNSAFE_MS, 0, vim.schedule_wrap(answer))
  elseif asked then
    local serial = asked
    asked = nil
    timer:stop()
    before_answer()
    send("7771;" .. serial)
  end
end

on("TermResponse", function(event)
  local sequence = type(event.data) == "table" and event.data.sequence or event.data
  local serial = tostring(sequence):match("^\27%]7770;(%d+)")
  if serial then
    asked = serial
    timer:start(UNSAFE_MS, 0, vim.schedule_wrap(answer))
  end
end)
on("SafeState", answer)
