-- `selected` was the default, so a dot that has it most likely never chose it.
UPDATE dots SET body = json_set(body, '$.tests.scope', 'all')
WHERE body ->> '$.tests.scope' = 'selected';
