minphp_uses(coroutine)

minphp_optional_module(mysql HEADERS mariadb/mysql.h LIBRARIES mariadb)
