vim.api.nvim_set_hl(0, "TicksDone", { fg = "#55aa55", strikethrough = true, default = true })

vim.api.nvim_create_user_command("Ticks", function()
  require("ticks").show_open()
end, { desc = "Show the items that are not ticked" })
