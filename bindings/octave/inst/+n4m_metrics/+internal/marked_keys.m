function marked = marked_keys(option, role, sides)
% For each of the two encoded sides, the keys that the option 'noise' or 'drop' names.
  if ~isstruct(option)
    marked = keys_on_sides(option, role, sides);
    return
  end
  if ~isscalar(option) || ~all(ismember(fieldnames(option), {sides.name}))
    n4m_metrics.internal.refuse(['%s must be one struct, with the fields reference or predicted; ', ...
                                 'struct() needs double braces around a cell array'], role);
  end
  marked = cell(2, 1);
  for k = find(isfield(option, {sides.name}))
    marked(k) = keys_on_sides(option.(sides(k).name), role, sides(k));
  end
end

function marked = keys_on_sides(given, role, sides)
  labels = one_by_one(given, role);
  numbers = cellfun(@number_of, labels);
  marked = cell(numel(sides), 1);
  is_possible = false(size(labels));
  for k = 1:numel(sides)
    if any(cellfun('islogical', labels)) && ~islogical(sides(k).keys)
      refuse_label(role, 'is logical, and can never match a label of', sides(k).name);
    elseif iscell(sides(k).names)
      [marked{k}, can_hold, spellings] = among_text(labels, numbers, sides(k));
    else
      [marked{k}, can_hold, spellings] = among_numbers(labels, numbers, sides(k));
    end
    unmarked = setdiff(spellings, double(marked{k}));
    if ~isempty(unmarked) && any(ismember(double(sides(k).keys), unmarked))
      refuse_label(role, 'has a label that is written as another type in', sides(k).name);
    end
    is_possible = is_possible | can_hold;
  end
  % A label that no side could hold is a mistake, unless it is given in another form too.
  if ~all(is_possible | ismember(numbers, numbers(is_possible)))
    refuse_label(role, 'can never match a label of', strjoin({sides.name}, ' or '));
  end
end

% A cell column with a string, a number or a logical in each row.
function labels = one_by_one(given, role)
  if iscell(given)
    labels = cellfun(@(part) one_by_one(part, role), given(:), 'UniformOutput', false);
    labels = vertcat(cell(0, 1), labels{:});
  elseif ischar(given) && size(given, 1) <= 1
    labels = {given};
  elseif islogical(given) || isinteger(given) || ...
         (isfloat(given) && all(abs(given(:)) < flintmax(class(given))))
    labels = num2cell(given(:));
  else
    refuse_label(role, 'is neither text nor an exact number, so it can never match in', 'either side');
  end
end

% The number that a label is or spells; otherwise NaN.
function number = number_of(label)
  if ischar(label)
    number = str2double(label);
  else
    number = double(label);
  end
end

% SPELLINGS are the keys that would hold a label as another type: '-1' for -1, or the reverse.
function [keys, can_hold, spellings] = among_text(labels, numbers, side)
  can_hold = cellfun('isclass', labels, 'char');
  wanted = n4m_metrics.internal.encode(labels(can_hold), 'labels');
  keys = find(ismember(side.names, wanted.names));
  spellings = [];
  if ~all(can_hold)
    spellings = find(ismember(str2double(side.names), numbers(~can_hold)));
  end
end

function [keys, can_hold, spellings] = among_numbers(labels, numbers, side)
  is_text = cellfun('isclass', labels, 'char');
  as_key = @(label) cast(label, class(side.keys));
  can_hold = ~is_text;
  can_hold(can_hold) = cellfun(@(label) as_key(label) == label, labels(can_hold));
  keys = cellfun(as_key, labels(can_hold));
  spellings = numbers(is_text & ~isnan(numbers));
  if islogical(side.keys)
    spellings = [spellings(:); find(ismember({'false'; 'true'}, labels(is_text))) - 1];
  end
end

function refuse_label(role, cause, side)
  n4m_metrics.internal.refuse(['%s %s %s; pass an exact label of that side''s type, or give each ', ...
                               'side its own, as in struct(''predicted'', -1)'], role, cause, side);
end
