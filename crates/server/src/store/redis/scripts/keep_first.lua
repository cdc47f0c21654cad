-- Gives a field of the world's hash its first value, and answers the one that it has.
local field, candidate = ARGV[1], ARGV[2]
local value = redis.call('HGET', KEYS[1], field) or candidate
-- It is written even if it is unchanged, so that WAIT has something to confirm.
redis.call('HSET', KEYS[1], field, value)
return value
