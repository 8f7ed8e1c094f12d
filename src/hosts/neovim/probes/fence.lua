-- Answers a fence once Neovim has been round its main loop, so that the next answer comes after what it then drew.
local send, on, before_answer = ...
-- There is no SafeState while an operator is pending, or a menu is open.
local UNSAFE_MS = 15

local timer = vim.uv.new_timer()
local asked

local function answer()
  if asked then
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
