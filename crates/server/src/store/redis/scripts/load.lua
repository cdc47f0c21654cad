local label = redis.call('HMGET', snapshot_key, 'name', 'chunks')
if not exists or not label[1] then return {'gone', false} end
return {'ok', {head.base, head.base_token, label[1], label[2]}}
