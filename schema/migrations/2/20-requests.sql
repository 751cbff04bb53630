-- Deleting a collection looks for its requests, and there may be one for every family.
CREATE INDEX request_by_collection ON request (collection_id) WHERE collection_id IS NOT NULL;
