local upload_key = KEYS[4]
local sequence, token = ARGV[3], ARGV[4]

if not exists then return refuse_upload(upload_key, 'gone') end
if not is_known(sequence, token) then return refuse_upload(upload_key, 'stale') end
if sequence == head.base then return refuse_upload(upload_key, 'ok') end
if not is_complete(upload_key) then return refuse_upload(upload_key, 'a snapshot was lost on its way') end
rebase(upload_key, sequence, token)
return {'ok', false}
