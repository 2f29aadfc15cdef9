minphp_uses(pdo)

minphp_topic(OPTIONAL HEADERS sqlite3.h LIBRARIES sqlite3)
