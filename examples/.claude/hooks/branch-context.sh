#!/bin/sh
# On SessionStart, plain stdout goes to the model.
branch=$(git branch --show-current 2>/dev/null) || exit 0
echo "You are on the branch ${branch:-(none)}. The last commit: $(git log -1 --format=%s 2>/dev/null)"
