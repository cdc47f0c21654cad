local token, body, max_lead = ARGV[3], ARGV[4], tonumber(ARGV[5])

if not exists then return {'gone', false} end
local interval, due = tonumber(head.interval), tonumber(head.due)
local is_wanted = head.always_runs == '1' or tonumber(head.watched_until) > now
local lead = head.sequence - math.max(head.seen, head.base)
if interval == 0 or not is_wanted or lead >= max_lead then return {'ok', false} end
if due > now then return {'ok', {0, due - now}} end

push(token, body)
local next_due = due + interval > now and due + interval or now + interval
redis.call('HSET', head_key, 'due', next_due)
return {'ok', {1, next_due - now}}
