function assert_refused(pattern, varargin)
% Fails unless n4m_metrics.compare refuses the arguments with a message that fits the pattern.
  try
    n4m_metrics.compare(varargin{:});
  catch failure
    assert(strcmp(failure.identifier, 'n4m_metrics:invalidInput'), failure.message);
    assert(~isempty(regexp(failure.message, pattern, 'once')), failure.message);
    return
  end
  error('not refused: %s', pattern);
end
