local upload_key = KEYS[4]
local expected_sequence, expected_token, token = ARGV[3], ARGV[4], ARGV[5]

if not exists then return refuse_upload(upload_key, 'gone') end
if head.base_token == token then
  touch()
  return {'ok', false}
end
if head.sequence ~= expected_sequence or head.token ~= expected_token then return refuse_upload(upload_key, 'stale') end
if not is_complete(upload_key) then return refuse_upload(upload_key, 'a snapshot was lost on its way') end
rebase(upload_key, advance(token), token)
return {'ok', false}
