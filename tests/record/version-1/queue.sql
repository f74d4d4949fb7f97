-- A daemon's queue, as motherlab 0.1.0 stored it. Never change this file.
PRAGMA application_id = 1296847189;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE campaign (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, folder TEXT NOT NULL, state TEXT NOT NULL, message TEXT, submitted TEXT NOT NULL, submission TEXT NOT NULL);
INSERT INTO campaign VALUES(1,'small','1-small','finished',NULL,'2027-01-02T17:07:19Z','{"base64":"bmFtZTogc21hbGwKcmlnOiB7a2luZDogcGh5c2ljc30KYnVkZ2V0OiA1bWluCmNvc3RzOiB7YnVpbGQ6IDFtaW4sIHRyaWFsOiAyMHN9CnNwYWNlOgogIG1vcnBob2xvZ3k6IHtvcmllbnRhdGlvbjogW2JhY2ssIHJpZ2h0XSwgb2Zmc2V0OiB7dmFsdWU6IDEwLCB1bml0OiBtbX19CiAgY29udHJvbDoge2FtcGxpdHVkZToge2Nob2ljZXM6IFsxMCwgMjAsIDMwXSwgdW5pdDogZGVnfSwgZnJvbnRfb3JpZ2luOiB7dmFsdWU6IDkwLCB1bml0OiBkZWd9LCByZWFyX29yaWdpbjoge3ZhbHVlOiAxMDAsIHVuaXQ6IGRlZ319CnNlYXJjaDoge3N0cmF0ZWd5OiBwYXBlciwgdHJpYWxzOiAyfQo=","file":"campaign.yaml","folder":"/srv/lab","set":[]}');
INSERT INTO campaign VALUES(2,'small','2-small','queued',NULL,'2027-01-02T17:07:22Z','{"base64":"bmFtZTogc21hbGwKcmlnOiB7a2luZDogcGh5c2ljc30KYnVkZ2V0OiA1bWluCmNvc3RzOiB7YnVpbGQ6IDFtaW4sIHRyaWFsOiAyMHN9CnNwYWNlOgogIG1vcnBob2xvZ3k6IHtvcmllbnRhdGlvbjogW2JhY2ssIHJpZ2h0XSwgb2Zmc2V0OiB7dmFsdWU6IDEwLCB1bml0OiBtbX19CiAgY29udHJvbDoge2FtcGxpdHVkZToge2Nob2ljZXM6IFsxMCwgMjAsIDMwXSwgdW5pdDogZGVnfSwgZnJvbnRfb3JpZ2luOiB7dmFsdWU6IDkwLCB1bml0OiBkZWd9LCByZWFyX29yaWdpbjoge3ZhbHVlOiAxMDAsIHVuaXQ6IGRlZ319CnNlYXJjaDoge3N0cmF0ZWd5OiBwYXBlciwgdHJpYWxzOiAyfQo=","file":"campaign.yaml","folder":"/srv/lab","set":["seed=2"]}');
INSERT INTO campaign VALUES(3,'small','3-small','stopped',NULL,'2027-01-02T17:07:23Z','{"base64":"bmFtZTogc21hbGwKcmlnOiB7a2luZDogcGh5c2ljc30KYnVkZ2V0OiA1bWluCmNvc3RzOiB7YnVpbGQ6IDFtaW4sIHRyaWFsOiAyMHN9CnNwYWNlOgogIG1vcnBob2xvZ3k6IHtvcmllbnRhdGlvbjogW2JhY2ssIHJpZ2h0XSwgb2Zmc2V0OiB7dmFsdWU6IDEwLCB1bml0OiBtbX19CiAgY29udHJvbDoge2FtcGxpdHVkZToge2Nob2ljZXM6IFsxMCwgMjAsIDMwXSwgdW5pdDogZGVnfSwgZnJvbnRfb3JpZ2luOiB7dmFsdWU6IDkwLCB1bml0OiBkZWd9LCByZWFyX29yaWdpbjoge3ZhbHVlOiAxMDAsIHVuaXQ6IGRlZ319CnNlYXJjaDoge3N0cmF0ZWd5OiBwYXBlciwgdHJpYWxzOiAyfQo=","file":"campaign.yaml","folder":"/srv/lab","set":["seed=3"]}');
CREATE TABLE queue (paused INTEGER NOT NULL);
INSERT INTO queue VALUES(1);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('campaign',3);
CREATE INDEX campaign_by_state ON campaign (state, id);
COMMIT;
