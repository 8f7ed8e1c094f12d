-- Gives a function that writes an OSC sequence to the terminal, by way of the process that draws.
local api = vim.api

if api.nvim_ui_send then
  return function(text)
    api.nvim_ui_send("\27]" .. text .. "\7")
  end
end

-- Before 0.12 only a title is passed on as it is. CAN cancels the title's own sequence, whose end then ends ours.
return function(text)
  local events = { { "set_title", { "\24\27]" .. text } } }
  if not vim.o.title then
    table.insert(events, { "set_title", { "" } })
  end
  table.insert(events, { "flush", {} })
  for _, ui in ipairs(api.nvim_list_uis()) do
    vim.rpcnotify(ui.chan, "redraw", unpack(events))
  end
end
