local id_key, quota_key = KEYS[4], KEYS[5]
local token, body, cost, burst, id_lifetime, interval = ARGV[3], ARGV[4], ARGV[5], tonumber(ARGV[6]), ARGV[7], ARGV[8]

if not exists then return {'gone', false} end

-- The id comes before the quota, so that a retry is never refused for what its first try spent.
local earlier = redis.call('HMGET', id_key, 'sequence', 'token', 'room')
if earlier[3] == head.first_token then
  touch()
  return {'ok', {earlier[1], earlier[2]}}
end

-- The key holds the time at which the player's allowance will be full again.
local debt = math.max(tonumber(redis.call('GET', quota_key) or 0) - now, 0) + cost
if debt > burst then return {'quota', debt - burst} end

local sequence = push(token, body)
redis.call('SET', quota_key, now + debt, 'PX', math.floor(debt / 1000) + 1)
redis.call('HSET', id_key, 'sequence', sequence, 'token', token, 'room', head.first_token)
redis.call('PEXPIRE', id_key, id_lifetime)
if interval then redis.call('HSET', head_key, 'interval', interval, 'due', now + interval) end
return {'ok', {sequence, token}}
