# Completes hilt's commands, options and parameters in fish.

function __hilt_candidates
    hilt complete -- (commandline --current-process --cut-at-cursor | string collect) 2>/dev/null
end

complete --command hilt --condition 'count (__hilt_candidates) >/dev/null' \
    --no-files --arguments '(__hilt_candidates)'
