function refuse(varargin)
% Raises the error for bad input. The arguments are those of sprintf.
  error('n4m_metrics:invalidInput', varargin{:});
end
