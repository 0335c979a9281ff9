# shellcheck shell=bash
# Starts Tomcat, and defines what the scripts that use it share.
export CATALINA_HOME=/usr/share/tomcat10 CATALINA_BASE=$PWD CATALINA_PID=$PWD/pid CATALINA_OUT=$PWD/logs/out
mkdir logs temp webapps
cp -r "$HERE/tomcat/conf" .

page() { echo "http://127.0.0.1:8080/$1/order.jsp?lines=20&customer=Ada"; }

# deploy NAME EDITION: puts a new web archive in place, and prints its page once Tomcat serves it.
deploy() {
    sed "s/EDITION/$2/" "$HERE/tomcat/shop/order.jsp" >order.jsp
    python3 -m zipfile -c shop.war order.jsp
    touch -d "@$((1600000000 + 10 * $2))" shop.war  # Tomcat waits for a newer file to settle.
    mv shop.war "webapps/$1.war"
    until curl -s "$(page "$1")" >reply && grep -q "Edition $2 " reply; do sleep 0.1; done
    cat reply
}

# load CONNECTIONS SECONDS: requests the first application's page, and checks every reply.
load() {
    wrk --threads 1 --connections "$1" --duration "$2" --script "$HERE/tomcat/check.lua" "$(page shop)" |
        grep -E '^(Wrong|figure)'
}

stop() {
    "$CATALINA_HOME/bin/catalina.sh" stop 30 >&2
    cat logs/out >&2
    echo "Severe messages: $(grep -c SEVERE logs/out)"
}

"$CATALINA_HOME/bin/catalina.sh" start >&2
deploy shop 0 | tee expected
