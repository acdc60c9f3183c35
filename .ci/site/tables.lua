-- Fit tables to a phone. A table of numbers scrolls by itself, and never breaks a number. A table
-- of words, or one with a verdict, gets the class "cards": site.scss then stacks each row's cells.
local text = pandoc.utils.stringify

function Table(table)
  local names, cards, lengths, count = {}, false, 0, 0
  for _, row in ipairs(table.head.rows) do
    for k, cell in ipairs(row.cells) do
      names[k] = text(cell.contents) ~= "" and text(cell.contents) or names[k]
      cards = cards or text(cell.contents):lower() == "verdict"
    end
  end
  for _, body in ipairs(table.bodies) do
    for _, row in ipairs(body.body) do
      for k, cell in ipairs(row.cells) do
        local words = text(cell.contents)
        cell.attr.attributes["data-label"] = names[k] or ""
        if #words <= 24 and words:find("%d") and not words:find("%a%a%a") then
          cell.attr.classes:insert("number")
        end
        lengths, count = lengths + #words, count + 1
      end
    end
  end
  for k, spec in ipairs(table.colspecs) do
    table.colspecs[k] = { spec[1] } -- the browser shares out the width, not the Markdown's dashes
  end
  cards = cards or (#table.colspecs > 2 and lengths > 20 * count)
  return pandoc.Div(table, { class = cards and "table-frame cards" or "table-frame" })
end
