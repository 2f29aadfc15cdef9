minphp_uses(pdo)

minphp_topic(OPTIONAL PACKAGES libpq)
