local upload_key = KEYS[4]
local token, interval, always_runs, lifetime = ARGV[3], ARGV[4], ARGV[5], ARGV[6]

if head.first_token == token then
  touch()
  return {'ok', false}
end
if exists then return refuse_upload(upload_key, 'exists') end
if not is_complete(upload_key) then return refuse_upload(upload_key, 'a snapshot was lost on its way') end

redis.call('HSET', head_key, 'sequence', 0, 'token', token, 'first_token', token, 'seen', 0, 'due', now,
  'interval', interval, 'always_runs', always_runs, 'watched_until', 0, 'lifetime', lifetime)
if lifetime ~= '0' then redis.call('PEXPIRE', head_key, lifetime) end
-- The log of an earlier room of this name can outlast it by a moment.
redis.call('UNLINK', log_key)
rebase(upload_key, 0, token)
return {'ok', false}
