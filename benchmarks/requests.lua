-- For wrk. Arguments: "feed" or "votes", a file of Authorization values, a file of bodies.
local prepared, place = {}, 0

local function lines(path)
  local all = {}
  for line in io.lines(path) do all[#all + 1] = line end
  return all
end

function init(args)
  local tokens = lines(args[2])
  local bodies = args[1] == "votes" and lines(args[3]) or {}
  for n = 1, math.max(#tokens, #bodies) do
    local headers = { Authorization = tokens[n % #tokens + 1], ["Content-Type"] = "application/json" }
    prepared[n] = wrk.format(bodies[n] and "POST" or "GET", "/api/v1/" .. args[1], headers, bodies[n])
  end
end

function request()
  place = place % #prepared + 1
  return prepared[place]
end
