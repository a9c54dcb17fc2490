#!/bin/sh
# Asks the managers to approve a release, and succeeds only if one of them does. Needs curl and jq.
#   ASKBACK_URL=https://app.example.com/api/agent ASKBACK_TOKEN=... sh ask.sh v1.4.0 && ./deploy
set -eu

body=$(jq -n --arg version "$1" '{
  key: "release \($version)",
  timeoutMs: 86400000,
  question: {
    kind: "approval",
    text: "Deploy this release?",
    tool: "deploy",
    input: { version: $version },
    editable: false,
    assignee: { group: "managers" }
  }
}')

# The same key gives the same question, so one request both asks and polls, and the script can be run again.
while true; do
  reply=$(curl --silent --show-error --fail-with-body --retry 5 --retry-connrefused \
    --header "Authorization: Bearer $ASKBACK_TOKEN" --header "Content-Type: application/json" \
    --data "$body" "$ASKBACK_URL/questions") || { echo "$reply" >&2; exit 2; }
  # After a retry, the last reply is the one that counts.
  status=$(printf '%s' "$reply" | jq --raw-output --slurp 'last.question.status')
  [ "$status" = pending ] || break
  sleep "${POLL_SECONDS:-10}"
done

echo "$status"
[ "$status" = answered ]
