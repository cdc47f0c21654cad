-- Lists a room with the millisecond at which it expires, unless the list is full. A lifetime of 0 is for ever.
local room, lifetime, limit = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now)
if not redis.call('ZSCORE', KEYS[1], room) and redis.call('ZCARD', KEYS[1]) >= limit then return {'full', false} end
redis.call('ZADD', KEYS[1], 'GT', lifetime == 0 and '+inf' or now + lifetime, room)
return {'ok', false}
