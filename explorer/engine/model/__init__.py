"""The specification of a result, the pipeline that runs it, and the result itself."""
