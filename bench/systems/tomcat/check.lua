-- Makes wrk compare every reply with the file "expected", and print its figures.
local expected = io.open("expected"):read("*a")
local threads = {}
wrong = 0

-- Each connection waits this long between requests. wrk does not wait at all unless the function exists.
local pause = tonumber(os.getenv("PAUSE_MS"))
if pause then
    function delay() return pause end
end

function setup(thread) table.insert(threads, thread) end

function response(status, headers, body)
    if status ~= 200 or body ~= expected then wrong = wrong + 1 end
end

function done(summary, latency)
    local errors = summary.errors
    io.write(("Wrong replies: %d\n"):format(threads[1]:get("wrong") + errors.connect + errors.read + errors.write))
    io.write(("figure requests/s %.0f\n"):format(summary.requests / summary.duration * 1e6))
    io.write(("figure 99th percentile (ms) %.1f\n"):format(latency:percentile(99) / 1e3))
end
