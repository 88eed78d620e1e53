function test_vectors(path)
% The cases that every language passes.
  vectors = jsondecode(fileread(path));
  assert(sort(n4m_metrics.measure_names()), sort(fieldnames(vectors.cases{1}.scores)));
  for k = 1:numel(vectors.cases)
    check_case(vectors.cases{k}, vectors.tolerance);
  end
  for k = 1:numel(vectors.refused)
    given = arguments_of(vectors.refused(k));
    assert_refused('.', given{:});
  end
end

function given = arguments_of(example)
  options = [fieldnames(example.options), struct2cell(example.options)]';
  given = [{example.reference, example.predicted}, options(:)'];
end

function check_case(example, tolerance)
  given = arguments_of(example);
  result = n4m_metrics.compare(given{:});
  for name = fieldnames(example.scores)'
    actual = result.scores.(name{1});
    expected = example.scores.(name{1});
    assert((isempty(expected) && isnan(actual)) || any(abs(actual - expected) <= tolerance), ...
           '%s: %s is %.17g', example.name, name{1}, actual);
  end
  assert([result.n, result.n_dropped], [example.n, example.n_dropped]);
  if isfield(example, 'matching')
    assert(result.matching.reference, example.matching.reference(:));
    assert(result.matching.predicted, example.matching.predicted(:));
  end
  for name = {'adjusted_rand_index', 'normalized_mutual_info', 'clustering_accuracy'}
    assert(feval(['n4m_metrics.', name{1}], given{:}), result.scores.(name{1}));
  end
end
