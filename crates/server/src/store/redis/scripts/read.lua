local sequence, token, limit = tonumber(ARGV[3]), ARGV[4], ARGV[5]

if not exists then return {'gone', false} end
if not is_known(sequence, token) then return {'stale', false} end
if sequence > tonumber(head.seen) then redis.call('HSET', head_key, 'seen', sequence) end

local entries = {}
for i, entry in ipairs(redis.call('XRANGE', log_key, entry_id(sequence + 1), '+', 'COUNT', limit)) do
  entries[i] = {entry[2][2], entry[2][4]}
end
return {'ok', entries}
