function side = encode(labels, name)
% C counts numeric keys. Numbers are their own, and are read in place; text gets its place in NAMES.
  if isnumeric(labels) || islogical(labels)
    keys = labels;
    names = [];
  elseif iscellstr(labels) && all(cellfun('size', labels, 1) <= 1)
    labels(cellfun('isempty', labels)) = {''};  % Empty text comes in several shapes.
    [names, ~, keys] = unique(labels(:));
  else
    n4m_metrics.internal.refuse('%s must be numeric, logical or a cell array of strings', name);
  end
  side = struct('name', name, 'keys', keys, 'names', {names});
end
