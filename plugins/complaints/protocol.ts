export const COMPLAINTS_PAGE = 'Regulatory/Complaints';

/** The public pages for filing a complaint and for reading the answer. */
export const COMPLAINT_FORM = '/complaint';
export const COMPLAINT_RECEIPT = '/complaint/receipt';
